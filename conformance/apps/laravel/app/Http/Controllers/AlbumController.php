<?php

namespace App\Http\Controllers;

use App\Http\Requests\RenameAlbum;
use App\Models\Photo;
use Illuminate\Http\Request;
use Illuminate\Support\Facades\Gate;

class AlbumController extends Controller
{
    public function __construct()
    {
        $this->middleware('auth')->except(['index', 'show']);
        $this->middleware('rank:editor,admin')->only('create');
    }

    public function index() { return 'handler-ran'; }
    public function create() { return 'handler-ran'; }
    public function show($album) { return 'handler-ran'; }
    public function update(RenameAlbum $request, $album) { return 'handler-ran'; }

    public function store()
    {
        $this->authorize('create', Photo::class);

        return 'handler-ran';
    }

    public function edit(Request $request, $album)
    {
        abort_unless($request->user()->is_admin, 403);

        return 'handler-ran';
    }

    public function destroy($album)
    {
        if (Gate::denies('purge')) {
            return response()->json(['error' => 'no'], 403);
        }

        return 'handler-ran';
    }
}
