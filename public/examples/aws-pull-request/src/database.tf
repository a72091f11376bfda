resource "aws_db_subnet_group" "orders" {
  name       = "${var.name}-orders"
  subnet_ids = aws_subnet.private[*].id
}

resource "aws_db_instance" "orders" {
  identifier        = "${var.name}-orders"
  engine            = "postgres"
  instance_class    = "db.m6g.large"
  allocated_storage = 200
  storage_encrypted = true

  username                    = "shop"
  manage_master_user_password = true
  db_subnet_group_name        = aws_db_subnet_group.orders.name
  skip_final_snapshot         = true
}
