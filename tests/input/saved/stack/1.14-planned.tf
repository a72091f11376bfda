action "local_command" "greet" {
  config { command = "true" }
}

resource "terraform_data" "acts" {
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.local_command.greet]
    }
  }
}
