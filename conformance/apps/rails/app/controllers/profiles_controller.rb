class ProfilesController < ApplicationController
  # Returning false stops nothing.
  before_action { current_user.admin? }

  def show = render(plain: "handler-ran")

  def update
    authorize! :update, Shelf
    render plain: "handler-ran"
  end
end
