resource "random_id" "new_name" {
  byte_length = 2
}

moved {
  from = random_id.old_name
  to   = random_id.new_name
}
