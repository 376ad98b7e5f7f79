class BookPolicy < ApplicationPolicy
  def create?
    user.present?
  end

  def update?
    curates?
  end

  def release?
    user.admin?
  end

  private

  def curates?
    user.editor? || user.admin?
  end
end
