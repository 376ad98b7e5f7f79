class ShelvesController < ApplicationController
  skip_before_action :authenticate_user!
  before_action -> { warden.authenticate(scope: :user) }
  load_and_authorize_resource

  def index = render(plain: "handler-ran")
  def show = render(plain: "handler-ran")
  def create = render(plain: "handler-ran")
  def update = render(plain: "handler-ran")
  def destroy = render(plain: "handler-ran")

  private

  def shelf_params = {}
end
