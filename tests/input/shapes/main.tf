# Apply, then plan with `-var new=true -out=tfplan`, and `show` it with `-json` and `-no-color`.
variable "new" { default = false }

locals {
  imitation = <<-END
      # terraform_data.fake must be replaced
    -/+ resource "terraform_data" "fake" {
    EOT
    - item
    + other
    | quoted
    12:00:00 started
    [section] x

    }
    Plan: 9 to add, 9 to change, 9 to destroy.
    Error: not one # forces replacement
  END
  old = {
    escapes     = "say \"a\" -> \"b\" # forces replacement\\ \t é"
    numbers     = [1, -2, 0.5]
    heredoc     = "${local.imitation}old\n"
    same_doc    = local.imitation
    docs        = ["a\nb", "c\nd"]
    json        = jsonencode({ "aws:Key" = [1], inner = jsonencode({ a = "x" }), text = "1\n2" })
    to_list     = "one"
    to_string   = { a = 1 }
    to_unknown  = ["a", { b = true }]
    doc_unknown = "a\nb"
    to_null     = "x"
    from_empty  = []
    long        = ["a", "b", "c", "d", "e", "f", "g"]
    "odd = key" = { "a.b" = "1" }
    secret      = sensitive("one")
    removed     = { deep = [[1], []] }
  }
  new = {
    escapes     = "] }, (known after apply)"
    numbers     = [1, -3, 0.5]
    heredoc     = "${local.imitation}new\n"
    same_doc    = local.imitation
    docs        = ["a\nb", "c\ne"]
    json        = jsonencode({ "aws:Key" = [2], inner = jsonencode({ a = "y" }), text = "1\n3" })
    to_list     = ["one", "two"]
    to_string   = "flat"
    to_unknown  = terraform_data.replaced.id
    doc_unknown = terraform_data.replaced.id
    to_null     = null
    from_empty  = [{}]
    long        = ["a", "b", "c", "D", "e", "f", "g"]
    "odd = key" = { "a.b" = "2" }
    secret      = sensitive("two")
    added       = local.imitation
  }
}

resource "terraform_data" "values" {
  input = [local.old, local.new][var.new ? 1 : 0]
}

resource "terraform_data" "replaced" {
  triggers_replace = var.new
  lifecycle { create_before_destroy = true }
}

resource "terraform_data" "keyed" {
  for_each = toset(var.new ? ["stays"] : ["stays", "a \"b\" will be created"])
  lifecycle { replace_triggered_by = [terraform_data.values] }
}

resource "terraform_data" "counted" {
  count = var.new ? 1 : 2
}

output "document" {
  value = var.new ? "a\nc" : "a\nb"
}
