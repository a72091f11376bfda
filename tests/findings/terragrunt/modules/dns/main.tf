variable "target" {}
resource "terraform_data" "record" {
  input = var.target
}
