variable "name" {
  type = string
}

variable "instance_type" {
  description = "Size of the web servers"
  type        = string
  default     = "t3.medium"
}

variable "web_image" {
  type = string
}

variable "log_retention_days" {
  type = number
}
