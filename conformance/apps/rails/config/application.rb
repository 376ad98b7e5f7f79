require "rails"
require "active_record/railtie"
require "action_controller/railtie"
require "devise"
require "pundit"
require "cancancan"

module Library
  class Application < Rails::Application
    config.load_defaults 6.1
    config.eager_load = false
    config.secret_key_base = "only-for-tests"
    config.action_controller.allow_forgery_protection = false
  end
end
