<?php

namespace App\Http\Controllers;

use Illuminate\Support\Facades\Gate;

class ExportController extends Controller
{
    public function __invoke()
    {
        Gate::allows('purge'); // The answer is dropped.

        return 'handler-ran';
    }
}
