<?php

namespace App\Providers;

use App\Models\User;
use Illuminate\Support\Facades\Gate;

class AuthServiceProvider extends \Illuminate\Foundation\Support\Providers\AuthServiceProvider
{
    public function boot()
    {
        $this->registerPolicies();
        Gate::before(fn (User $user) => $user->is_admin ? true : null);
        Gate::define('curate', fn (User $user) => $user->curates());
        Gate::define('purge', function (User $user) {
            return $user->role === 'admin';
        });
    }
}
