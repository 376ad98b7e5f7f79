using Microsoft.AspNetCore.Authentication.Cookies;
using Microsoft.AspNetCore.Authorization;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using Microsoft.Extensions.DependencyInjection;
using Shop;

var builder = WebApplication.CreateBuilder(args);
builder.Services.AddAuthentication(CookieAuthenticationDefaults.AuthenticationScheme).AddCookie();
builder.Services.AddSingleton<IAuthorizationHandler, SeniorityHandler>();
builder.Services.AddAuthorization(options =>
{
    options.FallbackPolicy = new AuthorizationPolicyBuilder().RequireAuthenticatedUser().Build();
    options.AddPolicy(Policies.Staff, policy => policy.RequireRole("admin", "editor"));
    options.AddPolicy(Policies.Senior, policy => policy.AddRequirements(new Seniority("admin")));
    options.AddPolicy("Both", policy => policy.RequireAssertion(context => context.User.IsInRole("admin") && context.User.IsInRole("editor")));
    options.AddPolicy("Anyone", policy => policy.RequireAssertion(_ => true));
});
builder.Services.AddControllers(options => options.Filters.Add<DeletionFilter>());

var app = builder.Build();
app.UseRouting();
app.UseAuthentication();
app.UseAuthorization();
app.Use(async (context, next) =>
{
    if (context.Request.Path.StartsWithSegments("/ops") && !context.User.IsInRole("admin"))
    {
        context.Response.StatusCode = 403;
        return;
    }
    await next(context);
});

app.MapGet("/health", () => "handler-ran").AllowAnonymous();
app.MapGet("/me", () => "handler-ran");
app.MapGet("/open", () => "handler-ran").RequireAuthorization("Anyone");
app.MapPost("/ops/restart", () => "handler-ran");
app.MapPut("/theme", [Authorize(Roles = "editor")] () => "handler-ran");
app.MapStock();

app.MapControllers();
app.MapAreaControllerRoute("office", "Office", "office/{controller}/{action}");
app.UseEndpoints(_ => { });
app.Use((HttpContext context, RequestDelegate next) => context.User.IsInRole("admin") ? next(context) : Results.StatusCode(403).ExecuteAsync(context));
app.Run();
