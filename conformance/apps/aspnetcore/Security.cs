using System.Threading.Tasks;
using Microsoft.AspNetCore.Authorization;
using Microsoft.AspNetCore.Mvc;
using Microsoft.AspNetCore.Mvc.Filters;

namespace Shop;

public static class Policies
{
    public const string Staff = nameof(Staff);
    public const string Senior = "Senior";
}

public record Seniority(string Role) : IAuthorizationRequirement;

public class SeniorityHandler : AuthorizationHandler<Seniority>
{
    protected override Task HandleRequirementAsync(AuthorizationHandlerContext context, Seniority requirement)
    {
        if (context.User.IsInRole(requirement.Role))
        {
            context.Succeed(requirement);
        }
        return Task.CompletedTask;
    }
}

public class ForEditors : AuthorizeAttribute
{
    public ForEditors() => Roles = "editor";
}

public class ManagersOnly : ActionFilterAttribute
{
    public override void OnActionExecuting(ActionExecutingContext context)
    {
        if (!context.HttpContext.User.IsInRole("admin"))
        {
            context.Result = new StatusCodeResult(403);
        }
    }
}

public class DeletionFilter : IAuthorizationFilter
{
    public void OnAuthorization(AuthorizationFilterContext context)
    {
        if (context.HttpContext.Request.Method == "DELETE" && !context.HttpContext.User.IsInRole("admin"))
        {
            context.Result = new ForbidResult();
        }
    }
}
