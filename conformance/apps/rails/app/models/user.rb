class User < ApplicationRecord
  devise :database_authenticatable
  enum role: { member: 0, editor: 1, admin: 2 }
end
