class StaffConstraint
  def matches?(request)
    user = request.env["warden"].authenticate(scope: :user)
    user.present? && user.editor?
  end
end
