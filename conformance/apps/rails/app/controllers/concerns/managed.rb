module Managed
  extend ActiveSupport::Concern

  included do
    before_action :demand_manager
  end

  private

  def demand_manager
    head :forbidden unless current_user&.admin?
  end
end
