class Ability
  include CanCan::Ability

  def initialize(user)
    can :read, Shelf
    return if user.nil?

    can :create, Shelf
    can :update, Shelf if user.editor?
    can :manage, :all if user.admin?
  end
end
