<?php

use App\Http\Controllers\{AlbumController, ExportController, PhotoController};
use Illuminate\Support\Facades\Route;

Route::get('ping', fn () => 'handler-ran');
Route::match(['get', 'post'], 'looks', fn () => 'handler-ran')->middleware('admin');
Route::apiResource('photos', PhotoController::class);
Route::resource('albums', AlbumController::class);

Route::middleware('auth')->group(function () {
    Route::get('me', fn () => 'handler-ran');
    Route::get('terms', fn () => 'handler-ran')->withoutMiddleware('auth');
    Route::post('export', ExportController::class);
    Route::prefix('tags')->middleware('can:curate')->group(function () {
        Route::get('/', fn () => 'handler-ran');
        Route::delete('{tag}', fn () => 'handler-ran')->middleware('can:purge');
    });
    Route::put('undefined', fn () => 'handler-ran')->middleware('can:never-defined');
});
