terraform {
  source = "../../../modules/network"
}
inputs = {
  cidr = "10.0.0.0/16"
}
