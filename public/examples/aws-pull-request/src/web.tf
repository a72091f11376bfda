resource "aws_instance" "web" {
  count = 2

  ami           = var.web_image
  instance_type = var.instance_type
  subnet_id     = aws_subnet.private[count.index].id

  user_data_replace_on_change = true
  user_data = templatefile("${path.module}/templates/web.sh.tftpl", {
    database = aws_db_instance.orders.address
  })
}

resource "aws_lb_target_group" "web" {
  name     = "${var.name}-web"
  port     = 8080
  protocol = "HTTP"
  vpc_id   = aws_vpc.main.id
}

resource "aws_lb_target_group_attachment" "web" {
  count = 2

  target_group_arn = aws_lb_target_group.web.arn
  target_id        = aws_instance.web[count.index].id
}

resource "aws_cloudwatch_log_group" "web" {
  for_each = toset(["access", "error"])

  name              = "/${var.name}/web/${each.key}"
  retention_in_days = var.log_retention_days
}
