class Admin::NoticesController < Admin::BaseController
  skip_before_action :demand_manager, only: :index

  def index = render(plain: "handler-ran")
  def create = render(plain: "handler-ran")
  def update = render(plain: "handler-ran")
end
