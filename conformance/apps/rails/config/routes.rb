Rails.application.routes.draw do
  devise_for :users, skip: :all
  root "pages#home"
  get "about", to: "pages#about"
  match "contact", to: "pages#contact", via: %i[get post]

  concern :commentable do
    resources :comments, only: %i[index create destroy]
  end

  resources :books, concerns: :commentable do
    member do
      post :publish
    end
    collection do
      get :drafts
    end
  end
  resources :shelves, except: %i[new edit]
  resource :profile, only: %i[show update]

  authenticate :user, ->(user) { user.admin? } do
    get "jobs", to: "pages#jobs"
  end
  constraints StaffConstraint.new do
    get "metrics", to: "pages#metrics"
  end

  scope "/v1", module: "api" do
    resources :loans, only: %i[index show create]
  end
  draw :admin
end
