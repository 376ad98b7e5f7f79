module Api
  class LoansController < ActionController::API
    before_action :authenticate_user!, unless: -> { request.get? }
    around_action :as_librarian, only: :show

    def index = render(plain: "handler-ran")
    def show = render(plain: "handler-ran")
    def create = render(plain: "handler-ran")

    private

    def as_librarian
      if user_signed_in? && current_user.role == "editor"
        yield
      else
        head :unauthorized
      end
    end
  end
end
