variable "cidr" {}
resource "terraform_data" "vpc" {
  triggers_replace = var.cidr
}
output "vpc_id" { value = terraform_data.vpc.id }
output "region" { value = "north" }
