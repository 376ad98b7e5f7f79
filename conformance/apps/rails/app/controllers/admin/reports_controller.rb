module Admin
  class ReportsController < BaseController
    def index = render(plain: "handler-ran")
    def show = render(plain: "handler-ran")
    def destroy = render(plain: "handler-ran")
  end
end
