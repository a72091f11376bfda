resource "random_password" "forgotten" {
  length  = 13
  special = false
}
