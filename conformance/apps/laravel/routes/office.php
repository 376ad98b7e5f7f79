<?php

use Illuminate\Support\Facades\Route;

Route::get('users', fn () => 'handler-ran');
Route::get('notices', fn () => 'handler-ran')->withoutMiddleware('rank:admin');
Route::get('audit', fn () => 'handler-ran')->withoutMiddleware('rank');
