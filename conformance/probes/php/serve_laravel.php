<?php

/**
 * Serves the Laravel application in the working folder. Each request gets an application of its own, as under PHP-FPM.
 */

declare(strict_types=1);

use Illuminate\Contracts\Http\Kernel;
use Illuminate\Http\Request;
use Illuminate\Support\Facades\DB;
use Illuminate\Support\Facades\Route;

require 'Illuminate/autoload.php';
spl_autoload_register(function (string $class): void {
    $file = lcfirst(strtr($class, '\\', '/')) . '.php';
    if (str_starts_with($class, 'App\\') && is_file($file)) {
        require $file;
    }
});

$start = fn (): Kernel => (require 'bootstrap/app.php')->make(Kernel::class);

/** @param resource $connection */
$answer = function ($connection) use ($start): void {
    [$method, $path] = explode(' ', (string) fgets($connection));
    $server = ['HTTP_ACCEPT' => 'application/json', 'CONTENT_TYPE' => 'application/json'];
    while (($line = trim((string) fgets($connection))) !== '') {
        [$name, $value] = explode(': ', $line, 2);
        $server['HTTP_' . strtoupper(strtr($name, '-', '_'))] = $value;
    }
    $body = stream_get_contents($connection, (int) ($server['HTTP_CONTENT_LENGTH'] ?? 0));
    $request = Request::create($path, $method, server: $server, content: $body);
    $response = $start()->handle($request);
    $response->headers->add(['X-Probe-Route' => '/' . $request->route()?->uri(), 'Connection' => 'close']);
    fwrite($connection, (string) $response);
    fclose($connection);
};

$identities = json_decode((string) fgets(STDIN), true, flags: JSON_THROW_ON_ERROR);
touch((string) getenv('DATABASE'));
$start()->bootstrap();
DB::statement('CREATE TABLE photos AS SELECT CAST(1 AS INTEGER) AS id');
DB::statement('CREATE TABLE users (id INTEGER PRIMARY KEY, api_token TEXT, role TEXT, is_admin INTEGER)');
foreach (array_filter($identities, fn (array $identity): bool => $identity['SignedIn']) as $identity) {
    $roles = $identity['Roles'] ?? [];
    DB::table('users')->insert([
        'api_token' => $identity['Name'],
        'role' => current(array_diff($roles, ['is_admin'])) ?: 'member',
        'is_admin' => in_array('is_admin', $roles, true),
    ]);
    echo "header\t{$identity['Name']}\tAuthorization\tBearer {$identity['Name']}\n";
}
foreach (Route::getRoutes() as $route) {
    foreach (array_diff($route->methods(), ['HEAD']) as $method) {
        echo "route\t$method\t/{$route->uri()}\n";
    }
}

$listener = stream_socket_server('tcp://127.0.0.1:0');
echo "ready\t", parse_url(stream_socket_get_name($listener, false), PHP_URL_PORT), "\n";
while (true) {
    [$ready, $none] = [[STDIN, $listener], null];
    stream_select($ready, $none, $none, null);
    if (in_array(STDIN, $ready, true)) {
        exit;
    }
    $answer(stream_socket_accept($listener));
}
