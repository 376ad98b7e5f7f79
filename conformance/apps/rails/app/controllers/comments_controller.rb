class CommentsController < ApplicationController
  # The second declaration replaces the first, and so the inherited one.
  before_action :authenticate_user!, only: :create
  before_action :authenticate_user!, only: :destroy
  before_action :demand_editor, if: -> { action_name == "destroy" }

  def index = render(plain: "handler-ran")
  def create = render(plain: "handler-ran")
  def destroy = render(plain: "handler-ran")
end
