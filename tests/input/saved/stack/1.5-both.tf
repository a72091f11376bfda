resource "terraform_data" "shapes" {
  input = {
    numbers   = [var.ratio, 0.5, -7, 4000000000, 123456789012345678901234, local.is_new ? 0.3 : 2]
    numeral   = "0.1"
    lookalike = { type = "string", value = "x" }
    set       = toset(["b", "a"])
    empty     = [{}, [], "", null]
    refined   = "id-${random_id.marked.hex}"
    hidden    = [1, sensitive({ a = "badger at the door" })]
  }
}

resource "terraform_data" "follows" {
  lifecycle { replace_triggered_by = [terraform_data.shapes] }
}

resource "terraform_data" "left_alone" {
  input = { ratio = var.ratio, lookalike = { type = "string", value = "x" }, list = [var.motto] }
  lifecycle {
    precondition {
      condition     = var.step > 0
      error_message = "Steps start at one."
    }
  }
}

check "steps" {
  assert {
    condition     = !local.is_new
    error_message = "It is the last step."
  }
}
