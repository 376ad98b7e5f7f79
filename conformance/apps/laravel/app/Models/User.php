<?php

namespace App\Models;

class User extends \Illuminate\Foundation\Auth\User
{
    public function curates(): bool
    {
        return $this->role === 'editor';
    }
}
