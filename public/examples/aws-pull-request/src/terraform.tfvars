name               = "shop-prod"
instance_type      = "m6i.large"
web_image          = "ami-12c6146b"
log_retention_days = 90
