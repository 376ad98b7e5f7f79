class Admin::StatusController < ActionController::Base
  def show = render(plain: "handler-ran")
end
