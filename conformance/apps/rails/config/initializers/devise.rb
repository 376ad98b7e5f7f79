Devise.setup do |config|
  require "devise/orm/active_record"
  config.http_authenticatable = true
  config.stretches = 1
end
