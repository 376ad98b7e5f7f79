<?php

namespace App\Http\Controllers;

use App\Models\Photo;

class PhotoController extends Controller
{
    public function __construct()
    {
        $this->authorizeResource(Photo::class, 'photo');
    }

    public function index() { return 'handler-ran'; }
    public function store() { return 'handler-ran'; }
    public function show(Photo $photo) { return 'handler-ran'; }
    public function update(Photo $photo) { return 'handler-ran'; }
    public function destroy(Photo $photo) { return 'handler-ran'; }
}
