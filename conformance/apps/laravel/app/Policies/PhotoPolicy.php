<?php

namespace App\Policies;

use App\Models\Photo;
use App\Models\User;
use Illuminate\Auth\Access\Response;

class PhotoPolicy
{
    public function viewAny(?User $user) { return true; }
    public function view(User $user, Photo $photo) { return true; }
    public function create(User $user) { return $user->curates() || $user->role === 'admin'; }
    public function update(User $user, Photo $photo) { return $user->curates() ? Response::allow() : Response::deny(); }
}
