namespace :admin do
  resources :reports, only: %i[index show destroy]
  resources :notices, only: %i[index create update]
  get "status", to: "status#show"
end
