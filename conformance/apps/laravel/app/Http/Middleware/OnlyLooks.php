<?php

namespace App\Http\Middleware;

use Closure;

class OnlyLooks
{
    public function handle($request, Closure $next)
    {
        if (! $request->user()?->is_admin) {
            response('refused', 403); // Never returned.
        }

        return $next($request);
    }
}
