import {
  to = random_integer.imported
  id = "5,1,9"
}

resource "random_integer" "imported" {
  min = 1
  max = 9
}
