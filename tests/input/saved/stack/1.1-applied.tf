resource "random_id" "old_name" {
  byte_length = 2
}
