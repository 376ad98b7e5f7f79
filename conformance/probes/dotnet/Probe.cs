// Compiled into an ASP.NET Core application, which starts it as a hosting startup.
#nullable enable

using System;
using System.Linq;
using System.Security.Claims;
using System.Text.Json;
using System.Text.RegularExpressions;
using System.Threading.Tasks;
using Microsoft.AspNetCore.Authentication;
using Microsoft.AspNetCore.Authentication.Cookies;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.DataProtection;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Hosting.Server;
using Microsoft.AspNetCore.Hosting.Server.Features;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Http.Features;
using Microsoft.AspNetCore.Routing;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Options;

[assembly: HostingStartup(typeof(Conformance.Probe))]

namespace Conformance;

internal sealed record Identity(string Name, bool SignedIn, string[]? Roles);

internal sealed class Probe : IHostingStartup, IStartupFilter
{
    private const string Scheme = CookieAuthenticationDefaults.AuthenticationScheme;

    public void Configure(IWebHostBuilder builder) => builder
        .ConfigureLogging(logging => logging.AddConsole(options => options.LogToStandardErrorThreshold = LogLevel.Trace).SetMinimumLevel(LogLevel.Warning))
        .ConfigureServices(services => services.AddSingleton<IStartupFilter>(this).AddDataProtection().UseEphemeralDataProtectionProvider());

    public Action<IApplicationBuilder> Configure(Action<IApplicationBuilder> next) => app =>
    {
        app.Use((context, onward) =>
        {
            context.Response.OnStarting(() =>
            {
                context.Response.Headers["X-Probe-Route"] = context.GetEndpoint() is RouteEndpoint chosen ? Template(chosen) : "";
                return Task.CompletedTask;
            });
            return onward(context);
        });
        next(app);
        app.ApplicationServices.GetRequiredService<IHostApplicationLifetime>().ApplicationStarted.Register(() => Announce(app.ApplicationServices));
    };

    // Spells a route as a scan does: without constraints, and with the values that a conventional route needs.
    private static string Template(RouteEndpoint endpoint) => "/" + Regex.Replace(
        endpoint.RoutePattern.RawText!.Trim('/'),
        @"\{(\w+)[^}]*\}",
        variable => endpoint.RoutePattern.RequiredValues.TryGetValue(variable.Groups[1].Value, out var value) ? $"{value}" : $"{{{variable.Groups[1]}}}");

    private static void Announce(IServiceProvider services)
    {
        var cookies = services.GetRequiredService<IOptionsMonitor<CookieAuthenticationOptions>>().Get(Scheme);
        foreach (var identity in JsonSerializer.Deserialize<Identity[]>(Console.ReadLine()!)!.Where(identity => identity.SignedIn))
        {
            var claims = (identity.Roles ?? []).Select(role => new Claim(ClaimTypes.Role, role)).Append(new Claim(ClaimTypes.Name, identity.Name));
            var ticket = new AuthenticationTicket(new ClaimsPrincipal(new ClaimsIdentity(claims, Scheme)), Scheme);
            Console.WriteLine($"header\t{identity.Name}\tCookie\t{cookies.Cookie.Name}={cookies.TicketDataFormat.Protect(ticket)}");
        }
        foreach (var endpoint in services.GetRequiredService<EndpointDataSource>().Endpoints.OfType<RouteEndpoint>())
        {
            if (endpoint.Metadata.GetMetadata<ISuppressMatchingMetadata>()?.SuppressMatching != true)
            {
                foreach (var method in endpoint.Metadata.GetMetadata<IHttpMethodMetadata>()?.HttpMethods ?? ["ANY"])
                {
                    Console.WriteLine($"route\t{method}\t{Template(endpoint)}");
                }
            }
        }
        var address = services.GetRequiredService<IServer>().Features.GetRequiredFeature<IServerAddressesFeature>().Addresses.First();
        Console.WriteLine($"ready\t{new Uri(address).Port}");
        _ = Task.Run(() =>
        {
            Console.In.ReadToEnd();
            Environment.Exit(0);
        });
    }
}
