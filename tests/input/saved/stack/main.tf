terraform {
  required_providers {
    local  = { source = "registry.terraform.io/hashicorp/local" }
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

variable "step" {
  type    = number
  default = 1
}
variable "ratio" { default = 0.1 }
variable "motto" {
  default   = "tulips before daisies"
  sensitive = true
}

locals {
  is_new = var.step == 3
}

resource "random_password" "login" {
  length  = local.is_new ? 15 : 14
  special = false
}

resource "random_bytes" "salt" {
  count  = local.is_new ? 0 : 1
  length = 12
}

resource "local_sensitive_file" "note" {
  filename = "out/note"
  content  = local.is_new ? "walrus in the pantry" : "heron on the stairs"
}

resource "local_file" "drifts" {
  filename = "out/drifts"
  content  = "plain"
}

data "local_sensitive_file" "given" {
  filename = "given.txt"
}

data "local_file" "late" {
  filename   = "plain.txt"
  depends_on = [random_password.login]
}

resource "random_id" "marked" {
  byte_length = 2
  keepers     = { motto = var.motto, open = "step ${local.is_new}" }
}

resource "random_id" "asked" {
  byte_length = 2
}

# Its second creation fails, which leaves one object tainted and one deposed.
resource "random_id" "failing" {
  byte_length = var.step == 1 ? 2 : 3
  provisioner "local-exec" { command = "test ${var.step} = 1" }
  lifecycle { create_before_destroy = true }
}

module "part" {
  source   = "./part"
  for_each = toset(local.is_new ? ["a \"b\" $${c}"] : ["a \"b\" $${c}", "gone"])
  after    = random_id.marked.hex
}

output "login" {
  value     = random_password.login.result
  sensitive = true
}

output "mixed" {
  value = { ratio = var.ratio, id = random_id.marked.hex, step = local.is_new }
}
