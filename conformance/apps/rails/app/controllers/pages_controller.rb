class PagesController < ApplicationController
  skip_before_action :authenticate_user!, except: :about

  def home = render(plain: "handler-ran")
  def about = render(plain: "handler-ran")
  def jobs = render(plain: "handler-ran")
  def metrics = render(plain: "handler-ran")

  def contact
    render plain: "handler-ran"
  end
end
