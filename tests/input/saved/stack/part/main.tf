terraform {
  required_providers {
    local  = { source = "registry.terraform.io/hashicorp/local" }
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

variable "after" {}

resource "random_id" "each" {
  count       = 2
  byte_length = 2
  keepers     = count.index == 0 ? { after = var.after } : null
}

resource "random_id" "oddly_keyed" {
  for_each    = toset(["no\u00a0break $${y}"])
  byte_length = 2
}

data "local_file" "keyed" {
  for_each = toset(["x $${y} %%{z}\té"])
  filename = "plain.txt"
}
