# frozen_string_literal: true

# Serves the Rails application in the working folder.

require 'json'
require 'webrick'
require './config/application'

PASSWORD = 'only-for-tests'

# Spells a route as a scan does.
def template(route)
  route.path.spec.to_s.delete_suffix('(.:format)').gsub(/:(\w+)/, '{\1}')
end

def create_tables
  ActiveRecord::Migration.verbose = false
  ActiveRecord::Schema.define do
    create_table(:users) { |t| t.string(:email, :encrypted_password) && t.integer(:role) }
    %i[books shelves].each { |name| create_table(name) && execute("INSERT INTO #{name} DEFAULT VALUES") }
  end
end

def create_user(identity)
  name = identity['Name']
  User.create!(email: name, password: PASSWORD, role: identity['Roles']&.first || 'member')
  puts "header\t#{name}\tAuthorization\tBasic #{["#{name}:#{PASSWORD}"].pack('m0')}"
end

# Names the route in the answer. A route whose constraint fails is not found, which is its way to refuse.
def call(env)
  request = ActionDispatch::Request.new(env.dup)
  chosen = Rails.application.routes.router.enum_for(:recognize, request).first.first
  status, headers, body = Rails.application.call(env)
  [status, headers.merge('X-Probe-Route' => template(chosen)), body]
rescue ActionController::RoutingError
  [404, {}, ['request-refused']]
end

identities = JSON.parse($stdin.gets)
Rails.application.config.logger = Logger.new($stderr, level: :warn)
Rails.application.config.action_dispatch.show_exceptions = false
Rails.application.initialize!
# CanCanCan 3.0 words its refusal in a way that Ruby 3 rejects.
Ability.define_method(:unauthorized_message) { |*| 'refused' }
create_tables
identities.select { |identity| identity['SignedIn'] }.each { |identity| create_user(identity) }
Rails.application.routes.routes.each do |route|
  route.verb.split('|').each { |verb| puts "route\t#{verb}\t#{template(route)}" }
end

server = WEBrick::HTTPServer.new(BindAddress: '127.0.0.1', Port: 0, AccessLog: [])
server.listeners.each { |socket| socket.setsockopt(:TCP, :NODELAY, true) }
server.mount('/', Rack::Handler::WEBrick, method(:call))
Thread.new { server.start }
puts "ready\t#{server.config[:Port]}"
$stdout.flush
$stdin.read
