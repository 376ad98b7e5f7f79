class ApplicationController < ActionController::Base
  include Pundit

  before_action :authenticate_user!
  rescue_from Pundit::NotAuthorizedError, CanCan::AccessDenied do
    head :forbidden
  end

  private

  def demand_editor
    redirect_to "/" unless current_user.editor?
  end
end
