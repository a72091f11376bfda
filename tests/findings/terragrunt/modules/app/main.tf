variable "vpc_id" {}
variable "region" {}
locals {
  placement = "${var.region}/${var.vpc_id}"
}
resource "terraform_data" "server" {
  triggers_replace = local.placement
}
resource "terraform_data" "bucket" {
  input = var.region
}
output "placement" { value = local.placement }
