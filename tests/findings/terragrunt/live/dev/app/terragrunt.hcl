terraform {
  source = "../../../modules/app"
}
dependency "net" {
  config_path = "../network"
}
inputs = {
  vpc_id = dependency.net.outputs.vpc_id
  region = dependency.net.outputs.region
}
