<?php

namespace App\Models;

class Photo extends \Illuminate\Database\Eloquent\Model
{
}
