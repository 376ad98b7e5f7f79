module Admin
  class BaseController < ApplicationController
    include Managed
  end
end
