removed {
  from = random_password.forgotten
  lifecycle { destroy = false }
}
