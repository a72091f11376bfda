terraform {
  source = "../../../modules/dns"
}
dependency "app" {
  config_path = "${get_terragrunt_dir()}/../app"
}
inputs = merge({ target = dependency.app.outputs.placement }, {})
